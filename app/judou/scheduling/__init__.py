"""How one worker shares its memory and its models among many requests.

A request is admitted by its bytes and becomes a job. The scheduler puts the job in a lane, and the
lane's thread runs it in a batch. Nothing here knows HTTP.
"""
