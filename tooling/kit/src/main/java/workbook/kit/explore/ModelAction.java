package workbook.kit.explore;

import java.util.function.Supplier;

/** A state transition of a {@link Model}. {@code description} is evaluated only for a failing action sequence. */
public record ModelAction(Supplier<String> description, Runnable effect) {
    public static ModelAction of(String description, Runnable action) {
        return new ModelAction(() -> description, action);
    }
}
