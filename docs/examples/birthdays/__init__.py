"""The birthday problem, as a subject: the smallest example of one."""
