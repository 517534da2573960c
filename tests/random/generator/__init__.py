"""Makes a random Java program from a seed. `program.generate` is the way in."""
