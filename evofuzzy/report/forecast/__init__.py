"""What a forecasting study writes and prints."""
