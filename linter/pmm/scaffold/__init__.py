"""What a new project is made of.

cookiecutter's hooks import this, so nothing here may need a library that cookiecutter lacks.
"""
