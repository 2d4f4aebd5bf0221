"""Tables as users have them: reading them, the domains that they describe, and comparing them."""
