"""The mechanisms in plain Python, sharing no code with the package."""

from collections import OrderedDict, deque


def lru_misses(keys, size):
    """Give True for each request that misses."""
    cache, missed = OrderedDict(), []
    for key in keys:
        missed.append(key not in cache)
        cache[key] = None
        cache.move_to_end(key)
        if len(cache) > size:
            cache.popitem(last=False)
    return missed


def byte_lru_misses(keys, sizes, capacity):
    cache, missed = OrderedDict(), []
    for key, size in zip(keys, sizes, strict=True):
        missed.append(cache.pop(key, None) is None or size > capacity)
        if size <= capacity:
            cache[key] = size
        while sum(cache.values()) > capacity:
            cache.popitem(last=False)
    return missed


def spilled(keys, buffer):
    return sum(len(set(keys[start : start + buffer])) for start in range(0, len(keys), buffer))


def disk_pairs(keys, buffer, factor=None):
    """Sort with sets as runs. Return the pairs read and written; or None, if it cannot merge."""
    runs = [set(keys[start : start + buffer]) for start in range(0, len(keys), buffer)]
    width, written = min(buffer, factor or buffer), sum(map(len, runs))
    while len(runs) > width:
        if width == 1:
            return None
        runs = [set().union(*runs[start : start + width]) for start in range(0, len(runs), width)]
        written += sum(map(len, runs))
    return len(keys) + len(set(keys)) + 2 * written


def evicting_misses(keys, size, victim):
    """victim(cached keys from the oldest, the requests to come) names the key to evict."""
    cache, missed = [], []
    for t, key in enumerate(keys):
        missed.append(key not in cache)
        if missed[-1]:
            if len(cache) == size:
                cache.remove(victim(cache, keys[t:]))
            cache.append(key)
    return missed


def oldest(cache, _coming):
    return cache[0]


def needed_latest(cache, coming):
    return max(cache, key=[*coming, *cache].index)


def bfs(links, starts, take=deque.popleft):
    """Give the nodes in the order crawled, and the frontier's size after each."""
    queue = deque(dict.fromkeys(starts))
    known, order, sizes = set(queue), [], []
    while queue:
        order.append(take(queue))
        for source, target in links:
            if source == order[-1] and target not in known:
                known.add(target)
                queue.append(target)
        sizes.append(len(queue))
    return order, sizes


def sieve_misses(keys, size):
    queue, visited, hand, missed = [], set(), 0, []
    for key in keys:
        missed.append(key not in queue)
        if not missed[-1]:
            visited.add(key)
            continue
        if len(queue) == size:
            while queue[hand] in visited:
                visited.remove(queue[hand])
                hand = (hand + 1) % size
            del queue[hand]
            hand = 0 if hand == len(queue) else hand
        queue.append(key)
    return missed


def s3fifo_misses(keys, size):
    small, main, ghosts, hits, missed, has_evicted = [], [], [], {}, [], False

    def evict_from_small():
        while small:
            if hits[key := small.pop(0)] < 2:
                del hits[key]
                ghosts.append(key)
                del ghosts[: max(len(ghosts) - size * 9 // 10, 0)]
                return
            main.append(key)
            hits[key] = 0

    def evict_from_main():
        while hits[key := main.pop(0)]:
            main.append(key)
            hits[key] = min(hits[key], 3) - 1
        del hits[key]

    for key in keys:
        missed.append(key not in hits)
        if not missed[-1]:
            hits[key] += 1
            continue
        if has_returned := key in ghosts:
            ghosts.remove(key)
        while len(hits) == size:
            has_evicted = True
            is_main_s_turn = len(main) > size - size // 10 or not small
            evict_from_main() if is_main_s_turn else evict_from_small()
        overflows = not has_evicted and len(small) >= size // 10
        (main if has_returned or overflows else small).append(key)
        hits[key] = 0
    return missed
