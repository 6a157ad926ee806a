package com.example.closed;

import com.example.exported.Shapes;
import com.example.opened.Opened;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import java.util.function.LongSupplier;

/** Its own package is neither exported nor opened, so on the module path doca4j must refuse these two types. */
public final class Main {
    public record Rectangle(int width, int height) {}

    public interface Unreachable {
        long area(Shapes.Rectangle shape);
    }

    private Main() {}

    public static void main(String[] arguments) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.load(Main.class, "shapes"));
            report("exported", () -> dpa.bind(Shapes.class).area(new Shapes.Rectangle(2, 3)));
            report("opened", () -> Opened.area(dpa, 4, 5));
            report("closed interface", () -> dpa.bind(Unreachable.class).area(new Shapes.Rectangle(6, 7)));
            report("closed record", () -> dpa.call("area", new Rectangle(8, 9)));
        }
    }

    private static void report(String label, LongSupplier area) {
        try {
            System.out.println(label + " " + area.getAsLong());
        } catch (IllegalArgumentException refusal) {
            boolean namesTheFix = refusal.getMessage().contains("opens com.example.closed to io.github.doca4j;");
            System.out.println(label + " " + (namesTheFix ? "needs opens" : refusal));
        }
    }
}
