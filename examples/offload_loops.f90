! Integrates 4 / (1 + x^2) from 0 to 1 on all devices at once, and then times each by itself.
!   flang-22 -O2 $(sluice flags --compiler flang-22 --arch native) offload_loops.f90
! The argument is the number of points for each device.
program offload_loops
  use omp_lib
  implicit none

  real(8), parameter :: pi = 4 * atan(1d0)
  integer :: n, devices, device
  real(8), allocatable :: heights(:, :), areas(:)
  real(8) :: start

  n = points()
  devices = omp_get_num_devices()
  if (devices == 0) error stop 'there is no device'
  allocate (heights(n, 0:devices - 1), areas(0:devices - 1))

  do device = 0, devices - 1
    call place(heights(:, device), device)
  end do
  do device = 0, devices - 1
    call start_heights(heights(:, device), device)
  end do
  !$omp taskwait

  do device = 0, devices - 1
    areas(device) = area(heights(:, device), device)  ! The first sum is not timed.
    start = omp_get_wtime()
    areas(device) = area(heights(:, device), device)
    print '(a, i0, a, f9.3, a)', 'device ', device, ':', (omp_get_wtime() - start) * 1e3, ' ms'
  end do

  if (abs(sum(areas) - pi) > 1d0 / n / n + 1d-9) error stop 'the sums are wrong'
  print '(a)', 'the sums are right'

contains

  integer function points()
    character(32) :: text
    integer :: status

    points = 10000000
    if (command_argument_count() == 0) return
    call get_command_argument(1, text)
    read (text, *, iostat=status) points
    if (status /= 0 .or. points < 1) error stop 'the number of points has to be a positive integer'
  end function

  subroutine place(own, device)
    real(8), intent(in) :: own(n)
    integer, value :: device

    !$omp target enter data map(alloc: own) device(device)
  end subroutine

  ! It returns at once. The region has its own copies of the scalars.
  subroutine start_heights(own, device)
    real(8), intent(inout) :: own(n)
    integer, value :: device
    integer :: i
    real(8) :: x

    !$omp target teams distribute parallel do private(x) device(device) nowait
    do i = 1, n
      x = (device + (i - 0.5d0) / n) / devices
      own(i) = 4 / (1 + x * x)
    end do
  end subroutine

  real(8) function area(own, device)
    real(8), intent(in) :: own(n)
    integer, value :: device
    integer :: i
    real(8) :: total

    total = 0
    !$omp target teams distribute parallel do reduction(+: total) map(tofrom: total) device(device)
    do i = 1, n
      total = total + own(i)
    end do
    area = total / n / devices
  end function

end program
