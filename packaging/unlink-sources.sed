# Replaces each Markdown link into the source tree by its text.
s#\[([^][]*)\]\((\.\./)?(bench|cli|cmake|compiler|fuzz|man|packaging|runtime|scripts|testdata|tests)/[^)]*\)#\1#g
