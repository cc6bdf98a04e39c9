! Splits a matrix product by columns over all devices, from one thread, and times each with events.
! Queues, events and memory carry their device, so there is no current one to get wrong.
program all_devices
  use, intrinsic :: iso_c_binding
  use sluice
  implicit none

  type :: share
    integer :: first, columns
    type(sluice_queue) :: queue
    type(sluice_event) :: start, stop
    type(c_ptr) :: memory
  end type

  integer, parameter :: n = 480
  real(c_double), allocatable, asynchronous :: a(:, :), b(:, :), c(:, :)
  type(share), allocatable :: shares(:)
  integer :: devices, device, pass
  real(c_double) :: seconds

  allocate (a(n, n), b(n, n), c(n, n))
  call random_number(a)
  call random_number(b)
  call sluice_check(sluice_device_count(devices))
  if (devices == 0) error stop 'there is no device'
  allocate (shares(0:devices - 1))

  do device = 0, devices - 1
    call prepare(shares(device), device)
  end do
  do pass = 1, 2  ! The first loads the libraries' code.
    do device = 0, devices - 1
      call start(shares(device))
    end do
  end do
  do device = 0, devices - 1
    associate (own => shares(device))
      call sluice_check(sluice_event_elapsed(own%start, own%stop, seconds))
      print '(a, i0, a, i0, a, f9.3, a)', 'device ', device, ': ', own%columns, ' columns in', &
          seconds * 1e3, ' ms'
      call finish(own)
    end associate
  end do

  if (.not. all(abs(c - matmul(a, b)) < 1e-10)) error stop 'the product is wrong'
  print '(a)', 'the product is right'

contains

  subroutine prepare(own, device)
    type(share), intent(out) :: own
    integer, intent(in) :: device

    own%first = n * device / devices + 1
    own%columns = n * (device + 1) / devices - own%first + 1
    call sluice_check(sluice_queue_create(device, own%queue))
    call sluice_check(sluice_event_create(own%start))
    call sluice_check(sluice_event_create(own%stop))
    call sluice_check(sluice_allocate(device, c_sizeof(seconds) * n * n * 3, own%memory))
  end subroutine

  ! None of these calls waits.
  subroutine start(own)
    type(share), intent(in) :: own
    real(c_double), pointer, contiguous :: on_device(:, :, :)

    call c_f_pointer(own%memory, on_device, [n, n, 3])
    associate (queue => own%queue, m => own%columns, j => own%first)
      call sluice_check(sluice_event_record(own%start, queue))
      call sluice_check(sluice_dcopy_matrix(n, n, a, n, on_device(:, :, 1), n, queue))
      call sluice_check(sluice_dcopy_matrix(n, m, b(1, j), n, on_device(:, :, 2), n, queue))
      call sluice_check(sluice_dgemm('N', 'N', n, m, n, 1d0, on_device(:, :, 1), n, &
                                     on_device(:, :, 2), n, 0d0, on_device(:, :, 3), n, queue))
      call sluice_check(sluice_dcopy_matrix(n, m, on_device(:, :, 3), n, c(1, j), n, queue))
      call sluice_check(sluice_event_record(own%stop, queue))
    end associate
  end subroutine

  subroutine finish(own)
    type(share), intent(in) :: own

    call sluice_check(sluice_queue_destroy(own%queue))
    call sluice_check(sluice_event_destroy(own%start))
    call sluice_check(sluice_event_destroy(own%stop))
    call sluice_check(sluice_free(own%memory))
  end subroutine

end program
