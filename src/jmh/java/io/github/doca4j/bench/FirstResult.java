package io.github.doca4j.bench;

/** The shortest program that gets a result from a prebuilt app, and the empty one that it is compared with. */
final class FirstResult extends Context {
    private FirstResult() {}

    public static void main(String[] arguments) {
        FirstResult context = new FirstResult();
        System.out.println(context.kernels.sum(context.buffer, context.second, context.third));
    }

    static final class Empty {
        private Empty() {}

        public static void main(String[] arguments) {
            System.out.println(0);
        }
    }
}
