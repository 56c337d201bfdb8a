"""The formula that the docs' configs name as formula.py."""

import numpy as np
from scipy.optimize import brentq


def qlru_formula(size, data, q):
    """Predict the miss ratio of q-LRU, were the requests independent and endless."""
    if size >= data.keys[data.frequency > 0].sum():
        return 0  # every key fits
    share = data.frequency / (data.frequency @ data.keys)

    def absent(time):
        idle = np.exp(-share * time)
        return idle / (idle + q * (1 - idle))

    time = brentq(lambda time: data.keys @ (1 - absent(time)) - size, 0, 1e9)
    return data.keys @ (share * absent(time))
