"""The serial link to the firmware; docs/protocol.md describes what goes over it."""
