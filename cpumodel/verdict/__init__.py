"""Is a pod pinned, is it alone, and if not, why?"""
