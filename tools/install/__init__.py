"""Install Likewise in each way that users do, and run it from there.

`extension` and `package` are scripts that run beside the installed Likewise, so they import nothing from this tree.
"""
