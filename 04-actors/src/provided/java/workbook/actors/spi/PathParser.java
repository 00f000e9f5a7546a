package workbook.actors.spi;

import workbook.actors.api.ActorPath;

/** Parses the format of {@link ActorPath#toString}. Thread-safe. */
@FunctionalInterface
public interface PathParser {
    /** Throws {@link IllegalArgumentException} if {@code text} is not a valid path. */
    ActorPath parse(String text);
}
