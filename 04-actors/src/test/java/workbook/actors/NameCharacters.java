package workbook.actors;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The characters with which tests check the syntax of names and paths. */
final class NameCharacters {
    /** All of ASCII, then two letters, two digits and two line separators that are not ASCII. */
    static final String CANDIDATES = IntStream.concat(
                    IntStream.range(0, 128), IntStream.of(0xE9, 0x212A, 0x663, 0xFF11, 0x85, 0x2028))
            .mapToObj(Character::toString)
            .collect(Collectors.joining());

    private NameCharacters() {}

    static boolean isAlphanumeric(char character) {
        return character < 128 && Character.isLetterOrDigit(character);
    }
}
