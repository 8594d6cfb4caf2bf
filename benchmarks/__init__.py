"""Times every feature through each interface, beside its fastest peer."""
