# Makes scdoc's output pass `mandoc -T lint`: no needless paragraph breaks, no long lines of text,
# and a title in capitals.
/^\.TH / { $2 = toupper($2) }
/^\.nf/ { verbatim = 1 }
/^\.fi/ { verbatim = 0 }
/^\.PP?$/ { pending = !after_heading; next }
{
  if (pending && !/^\.(SH|SS|RE|RS)/) print ".P"
  pending = pending && /^\.RE/
  after_heading = /^\.(TH|SH|SS)/
  while (!verbatim && !/^\./ && length > 80 && match(substr($0, 1, 80), / [^ .'][^ ]* ?$/)) {
    print substr($0, 1, RSTART - 1)
    $0 = substr($0, RSTART + 1)
  }
  print
}
