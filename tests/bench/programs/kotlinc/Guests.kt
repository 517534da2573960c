data class Guest(val name: String, val nights: Int)

fun main() {
    val guests = listOf(Guest("north", 2), Guest("south", 5))
    println(guests.filter { it.nights > 2 }.map { it.name })
}
