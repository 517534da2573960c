require 'set'

Leg = Struct.new(:from, :to, :minutes)
LEGS = 'quay-mill 4, mill-park 7, quay-park 13, park-zoo 3, mill-zoo 12'.scan(/(\w+)-(\w+) (\d+)/)
                                                                        .map { |a, b, n| Leg.new(a, b, n.to_i) }

def routes(from, to, seen = Set[from], &found)
  return found.call([]) if from == to

  LEGS.select { |leg| leg.from == from && !seen.include?(leg.to) }.each do |leg|
    routes(leg.to, to, seen + [leg.to]) { |rest| found.call([leg] + rest) }
  end
end

to_enum(:routes, 'quay', 'zoo').sort_by { |route| route.sum(&:minutes) }.each do |route|
  puts format('%-20s %3d', route.map(&:to).join(' > '), route.sum(&:minutes))
end

fibonacci = Enumerator.new do |out|
  pair = [0, 1]
  loop { out << (pair = [pair.last, pair.sum]) }
end
300.times { fibonacci.next }
puts fibonacci.next.first
puts (1..200_000).lazy.map { |n| n * n }.select(&:odd?).sum
puts java.util.TreeMap.new('b' => 2, 'a' => 1).to_string
puts File.stat(__FILE__).file?, `echo from a child`
