"""Forecasting a series with any regressor: lags, simulation, and the radius sweep."""
