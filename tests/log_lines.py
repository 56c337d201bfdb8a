"""Single lines of servers' logs."""


def entry(
    request, status=200, size=600, second=0, client="192.0.2.1 - -", zone="10:00:{:02} +0000"
):
    date = f"[01/Mar/2026:{zone.format(second)}]"
    return f'{client} {date} "{request} HTTP/1.1" {status} {size} "-" "Agent/1.0 (X11, a; b)"'


def alb(request, second=0):
    return (
        f"https 2026-03-01T10:00:0{second}.186641Z app/lb/50dc 192.0.2.1:2817 10.0.0.1:80 0.000 "
        f'0.001 0.000 200 200 34 366 "{request} HTTP/1.1" "curl/7.46.0" - - "Root=1-58" "-"'
    )


def haproxy(request, captured="{a|b}"):
    return (
        "Mar  1 10:00:00 lb haproxy[143]: 192.0.2.1:333 [01/Mar/2026:10:00:00.655] in web/s1 "
        f'10/0/30/69/109 200 2750 - - ---- 1/1/1/1/0 0/0 {captured} "{request} HTTP/1.1"'
    )


def squid(key, result, size):
    return f"1772359200.123 12 192.0.2.1 {result} {size} GET http://h/{key} - DIRECT/h text/html"
