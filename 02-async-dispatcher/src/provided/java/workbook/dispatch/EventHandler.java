package workbook.dispatch;

/** Handles events. All handlers share the dispatcher thread, so a handler needs no lock and must never block. */
@FunctionalInterface
public interface EventHandler<E> {
    void handle(E event);
}
