sealed trait Term
case class Num(value: Double) extends Term
case class Var(name: String) extends Term
case class Add(left: Term, right: Term) extends Term
case class Mul(left: Term, right: Term) extends Term

object Terms {
  implicit class Operators(val left: Term) extends AnyVal {
    def +(right: Term): Term = Add(left, right)
    def *(right: Term): Term = Mul(left, right)
  }

  def derive(term: Term, by: String): Term = term match {
    case Var(`by`)       => Num(1)
    case Num(_) | Var(_) => Num(0)
    case Add(a, b)       => derive(a, by) + derive(b, by)
    case Mul(a, b)       => derive(a, by) * b + a * derive(b, by)
  }

  def main(arguments: Array[String]): Unit =
    for (name <- List("x", "y"); term = Var("x") * Var("x") + Var("y")) println(s"$name: ${derive(term, name)}")
}
