R = ZZ/32003[x_0..x_5]
cyclic = n -> ideal append(apply(1..n-1, d -> sum(n, i -> product(d, j -> x_((i+j) % n)))), product(n, i -> x_i) - 1)
print toString leadTerm gens gb cyclic 6

S = QQ[a..l]
minorsOfThree = minors(2, genericMatrix(S, a, 3, 4))
print betti res minorsOfThree
print toString hilbertSeries(minorsOfThree, Reduce => true)
print toString primaryDecomposition ideal(a*b - c*d, a^2*c, b*d^2)
print toString factor((a + 2*b + c)^6 * (a^3 - d/7)^2)
print sum(1..3000, n -> 1/n)

-- Tasks run on other threads, and allocate while the main one does.
allowableThreads = 4
count = n -> () -> #unique apply(30000, k -> toString(k^2 % n))
tasks = apply({10007, 20011, 30011}, n -> schedule count n)
print tally apply(partitions 28, p -> #p)
scan(tasks, task -> while not isReady task do nanosleep 10000000)
print apply(tasks, taskResult)
