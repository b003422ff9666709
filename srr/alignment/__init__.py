"""Compares a recording's tracks by their sound: when each starts, and which are people's own.

samples ─► levels ─► lag, or turn-taking ─► clocks ─► coherence: copies, mixes, one place
"""
