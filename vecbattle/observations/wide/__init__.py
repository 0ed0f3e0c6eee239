"""The layouts and encoders of triples, multi battles and free-for-alls, made of the parts of the others.

A layout is a head and then two lists, whose lengths depend on the shape.
"""
