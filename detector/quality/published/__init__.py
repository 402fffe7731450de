"""The estimator of ACL Anthology O17-1020: 93 features after TranscRater, and three regressors.

It loads torch, and no check uses it.
"""
