"""Users' files, as dense ids.

files/ yields bytes and lines, tables/ cuts any format into columns of values/, and traces/,
graphs/ and histograms.py say what the rows mean. account.py counts every line on the way.
"""
