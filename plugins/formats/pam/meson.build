formats += {'pam': ['pam', files('pam.c'), []]}
