"""Which example each target takes after: the one that it is most like, as a room of its flat."""
