;; Interns many symbols and keeps a few. The last collection leaves no concurrent cycle open at exit.
(define kept '())
(do ((n 0 (+ n 1)))
    ((= n 300000))
  (let ((symbol (string->symbol (string-append "symbol-" (number->string n)))))
    (when (= 0 (modulo n 50000))
      (set! kept (cons symbol kept)))))
(gc)
(display (length kept))
