"""Variation: what makes each target of one example a little different, once its layout is planned."""
