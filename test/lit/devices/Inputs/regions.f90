program regions
  use omp_lib
  implicit none

  call on_the_device()
  call loops(1000)
  call loops(2)
  call loops(0)
  call chain()
  call on_each_device()
  print '(a)', 'all is right'

contains

  subroutine on_the_device()
    logical :: on_host

    !$omp target map(from: on_host)
    on_host = omp_is_initial_device()
    !$omp end target
    if (on_host .or. .not. omp_is_initial_device()) error stop 'on the wrong side'
  end subroutine

  subroutine loops(n)
    integer, intent(in) :: n
    integer, allocatable :: a(:), b(:)
    integer :: i, total, threads, alone, limit
    integer(8) :: k

    allocate (a(n + 1), b(n + 1), source=0)
    total = 0
    !$omp target teams distribute
    do k = 1, int(n, 8)
      a(k) = a(k) + 1
    end do
    !$omp target map(from: threads, alone, limit)
    limit = omp_get_thread_limit()
    !$omp parallel num_threads(2)
    !$omp do
    do i = 1, n
      a(i) = a(i) + i
    end do
    !$omp do
    do i = 1, n
      b(i) = a(n + 1 - i)
    end do
    if (omp_get_thread_num() == 0) threads = omp_get_num_threads()
    !$omp end parallel
    !$omp parallel if(n < 0)
    alone = omp_get_num_threads()
    !$omp end parallel
    !$omp end target
    !$omp target teams distribute parallel do reduction(+: total) map(tofrom: total)
    do i = 1, n
      total = total + b(i)
    end do
    if (total /= n + n * (n + 1) / 2 .or. alone /= 1) error stop 'wrong loops'
    ! On a GPU, only a region that is one parallel loop has several threads.
    if (threads /= min(2, limit)) error stop 'wrong threads'
  end subroutine

  subroutine chain()
    integer :: x(2), wanted, k

    x = 0
    wanted = 0
    do k = 1, 20
      !$omp target nowait depend(inout: x) map(tofrom: x)
      x(2) = x(2) + 1
      x(1) = mod(3 * x(1) + x(2), 1009)
      !$omp end target
      !$omp task depend(inout: x) shared(x)
      x(1) = x(1) + 5
      !$omp end task
      wanted = mod(3 * wanted + k, 1009) + 5
    end do
    !$omp taskwait
    if (x(1) /= wanted) error stop 'wrong order'
  end subroutine

  ! The first time that a region is met, it runs on that thread.
  subroutine on_each_device()
    integer :: first(1), second(1), round

    do round = 1, 2
      call omp_set_default_device(round)
      !$omp target nowait map(from: first)
      first(1) = omp_get_device_num()
      !$omp end target
      call omp_set_default_device(0)
      !$omp target nowait map(from: second)
      second(1) = omp_get_device_num()
      !$omp end target
      !$omp taskwait
      if (first(1) /= round .or. second(1) /= 0) error stop 'on the wrong device'
    end do
  end subroutine

end program
