package workbook.rdd.spi;

/** What a launcher provides to an application's {@code JavaSparkContext}. */
public record ApplicationEnvironment(RddBackend backend, ApplicationFiles files) {
    private static final ScopedValue<ApplicationEnvironment> CURRENT = ScopedValue.newInstance();

    /** Returns the environment of the calling thread, or throws {@link IllegalStateException} if it has none. */
    public static ApplicationEnvironment getCurrent() {
        return CURRENT.orElseThrow(() -> new IllegalStateException(
                "Create the JavaSparkContext on the main thread, and start the program with ./workbook run FILE.java"));
    }

    /** Calls {@code main} on the calling thread, with this as its current environment. */
    public <R, X extends Throwable> R callMain(ScopedValue.CallableOp<R, X> main) throws X {
        return ScopedValue.where(CURRENT, this).call(main);
    }
}
