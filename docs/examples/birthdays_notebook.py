# %% [markdown]
# # Birthdays
#
# ## When do two people share a birthday?
#
# People enter a room one by one. With 23 of them, it is already more likely than not that two have
# the same birthday. The line is the formula, and the markers are simulations.

# %%
from shufflelab.report.pictures import show
from shufflelab.report.results import Results

show("shared", Results("../figures").of_kind("room"))
