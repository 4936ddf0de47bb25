;;; More symbols than a heap of 8 MB holds. Those that are kept stay the same objects.
(define (numbered n) (string->symbol (string-append "symbol-" (number->string n))))
(define kept
  (do ((n 0 (+ n 1)) (kept '() (let ((symbol (numbered n))) (if (= 0 (modulo n 50000)) (cons symbol kept) kept))))
      ((= n 300000) (reverse kept))))
(write (list kept (map eq? kept (map numbered (iota 6 0 50000)))))
;; The recorder's tests run this too, and need it to end with no concurrent cycle open.
(gc)
