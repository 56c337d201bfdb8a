"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input: an invalid argument, config key or file.

    It is a `ValueError`. Its one argument is the message, which names the file or key at fault,
    what is wrong with it, and how to correct it.

    Examples
    --------
    >>> import shufflelab
    >>> try:
    ...     shufflelab.lru_curve(["a", "b"], policies="lfu")
    ... except shufflelab.InputError as error:
    ...     print(error)
    'lfu' is not a policy; they are lru, fifo, random, optimal
    """
