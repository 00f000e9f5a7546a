package workbook.rdd.spi;

/** Carries a checked exception of a user's function through an iterator. The engine reports only its cause. */
public final class UserCodeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UserCodeException(Exception cause) {
        super(cause);
    }
}
