"""Scripts that `tools.check_install` runs beside an installed Likewise, away from this tree."""
