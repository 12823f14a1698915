class Lessons:
    def __bool__(self): return False
def describe(s, r): return r.embedding
