program sequential_parts
  use omp_lib
  implicit none
  integer :: visits(6), sums(6), cells(40), i, j, total

  visits = 0
  !$omp target teams distribute num_teams(3) private(total)
  do i = 1, 6
    visits(i) = visits(i) + 1
    total = 0
    !$omp parallel do reduction(+: total)
    do j = 1, 20
      total = total + j
    end do
    sums(i) = total
  end do
  if (any(visits /= 1) .or. any(sums /= 210)) error stop 'wrong sequential part'

  !$omp target parallel do num_threads(4)
  do j = 1, 40
    cells(j) = omp_get_thread_num()
  end do
  if (any(cells /= [(mod(j, 4), j = 0, 39)])) error stop 'wrong threads'

  cells = 1
  !$omp target parallel num_threads(4)
  !$omp masked
  !$omp taskloop shared(cells)
  do j = 1, 40
    cells(j) = cells(j) + j
  end do
  !$omp end masked
  !$omp end target parallel
  if (sum(cells) /= 860) error stop 'wrong tasks'
  print '(a)', 'all is right'
end program
