"""Value models: how what differs between people turns levels and outcomes into worth."""
