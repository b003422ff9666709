"""Microphones that send their audio over the network, alone or beside a wired source.

packets ─► jitter buffer ─► mixer ─► blocks
                ▲                      │
                └──────── skew ◄───────┘
"""
