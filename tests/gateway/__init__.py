"""End-to-end tests of `minke serve`, and the harness that they share."""
