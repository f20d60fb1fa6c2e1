"""What follows the artist in the viewport: guides, live mode and the room picker."""
