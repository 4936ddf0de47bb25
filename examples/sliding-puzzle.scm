;;; Finds shortest solutions of scrambled fifteen puzzles by A* search.
;;;
;;;     guile sliding-puzzle.scm [PUZZLES]
;;;
;;; Boards, the frontier and the visited set are all immutable, as is usual in Scheme, so each step of the
;;; search allocates.

(use-modules (ice-9 match) (srfi srfi-1) (srfi srfi-9))

;;; A board is a list of tiles in reading order. Tile 0 is the gap.

(define side 4)
(define solved (iota (* side side)))

(define (tabulate function)
  (list->vector (map function solved)))

(define distances
  (tabulate (lambda (from)
              (tabulate (lambda (to)
                          (+ (abs (- (quotient from side) (quotient to side)))
                             (abs (- (remainder from side) (remainder to side)))))))))

(define (distance from to)
  (vector-ref (vector-ref distances from) to))

(define neighbours
  (tabulate (lambda (from) (filter (lambda (to) (= (distance from to) 1)) solved))))

(define (movable-tiles board)
  (let find-gap ((tiles board) (place 0))
    (if (eq? (car tiles) 0)
        (map (lambda (neighbour) (list-ref board neighbour)) (vector-ref neighbours place))
        (find-gap (cdr tiles) (+ place 1)))))

(define (slide board tile)
  (match board
    (() '())
    ((first . rest) (cons (cond ((eq? first tile) 0) ((eq? first 0) tile) (else first))
                          (slide rest tile)))))

(define (fewest-moves-left board)
  (let sum ((tiles board) (place 0) (total 0))
    (match tiles
      (() total)
      ((0 . rest) (sum rest (+ place 1) total))
      ((tile . rest) (sum rest (+ place 1) (+ total (distance tile place)))))))

;;; The visited set is a trie: an association list from a first tile to the set of what follows it.

(define (set-add set board)
  "Return the larger set, or #f if the board is in it already."
  (cond ((null? board) #f)
        ((null? set) (fold-right (lambda (tile rests) (acons tile rests '())) '() board))
        ((eq? (caar set) (car board))
         (let ((rests (set-add (cdar set) (cdr board))))
           (and rests (acons (car board) rests (cdr set)))))
        (else (let ((others (set-add (cdr set) board)))
                (and others (cons (car set) others))))))

;;; The frontier is a skew heap of routes, the most promising one at its root.

(define-record-type <route>
  (make-route board moves length estimate)
  route?
  (board route-board)
  (moves route-moves)
  (length route-length)
  (estimate route-estimate))

(define (extend route tile)
  (let ((board (slide (route-board route) tile))
        (length (+ (route-length route) 1)))
    (make-route board (cons tile (route-moves route)) length (+ length (fewest-moves-left board)))))

(define (heap-of route)
  (vector route #f #f))

(define (heap-merge one other)
  (cond ((not one) other)
        ((not other) one)
        ((> (route-estimate (vector-ref one 0)) (route-estimate (vector-ref other 0)))
         (heap-merge other one))
        (else (match one (#(route left right) (vector route (heap-merge other right) left))))))

(define (solve board)
  "Return the tiles to slide, in order."
  (let search ((frontier (heap-of (make-route board '() 0 0))) (visited '()))
    (match frontier
      (#(route left right)
       (let ((board (route-board route))
             (others (heap-merge left right)))
         (cond ((equal? board solved) (reverse (route-moves route)))
               ((set-add visited board)
                => (lambda (visited)
                     (search (fold (lambda (tile heap) (heap-merge (heap-of (extend route tile)) heap))
                                   others
                                   (movable-tiles board))
                             visited)))
               (else (search others visited))))))))

(define (scramble moves random-state)
  (let walk ((board solved) (previous #f) (moves moves))
    (if (zero? moves)
        board
        (let* ((tiles (delete previous (movable-tiles board)))
               (tile (list-ref tiles (random (length tiles) random-state))))
          (walk (slide board tile) tile (- moves 1))))))

(define (solve-and-show number)
  (let* ((board (scramble 32 (seed->random-state number)))
         (moves (solve board)))
    (unless (equal? (fold (lambda (tile board) (slide board tile)) board moves) solved)
      (error "these moves do not solve the puzzle" board moves))
    (simple-format #t "~a: slide ~a\n" board moves)
    (length moves)))

(define puzzles
  (match (command-line)
    ((_) 30)
    ((_ (= string->number (? exact-integer? count))) count)
    (_ (display "usage: guile sliding-puzzle.scm [PUZZLES]\n" (current-error-port))
       (exit 2))))

(simple-format #t "Solved ~a puzzles in ~a moves.\n"
               puzzles (apply + (map-in-order solve-and-show (iota puzzles))))
