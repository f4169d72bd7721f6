sources += files('key_findings.c', 'notes.c', 'sentences.c', 'summary.c')
