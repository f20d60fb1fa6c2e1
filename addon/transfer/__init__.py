"""The jobs in which maps and layouts meet: Transfer, and Transfer Maps, whose paint follows the large things."""
