-- Sums that the other modules share. A place is any table with `x` and `y`; a circle also has a `radius`.
local Maths = {}

-- The animals think at a fixed rate, so a seed tells the same story at any frame rate.
Maths.STEP = 0.1

function Maths.every(steps, seconds) return steps % math.floor(seconds / Maths.STEP + 0.5) == 0 end

function Maths.clamp(value, low, high) return value < low and low or value > high and high or value end

-- `hours` are from and to, and may run past midnight.
function Maths.is_within(hour, hours)
    if hours[1] < hours[2] then return hour >= hours[1] and hour < hours[2] end
    return hour >= hours[1] or hour < hours[2]
end

function Maths.approach(value, target, most) return value + Maths.clamp(target - value, -most, most) end

function Maths.distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

function Maths.bearing(from, to) return math.deg(math.atan(to.y - from.y, to.x - from.x)) end

-- The shorter way from one yaw to another, -180 to 180. Positive is to the right.
function Maths.turn(from, to) return (to - from + 180) % 360 - 180 end

function Maths.ahead(place, yaw, length)
    return { x = place.x + math.cos(math.rad(yaw)) * length, y = place.y + math.sin(math.rad(yaw)) * length }
end

function Maths.circle(place, radius) return { x = place.x, y = place.y, radius = radius } end

-- Each animal has its own generator, which is saved with it. math.random is shared with every other mod.
function Maths.random(animal, low, high)
    animal.random = animal.random * 48271 % 2147483647
    return low + (high - low) * animal.random / 2147483647
end

-- A first state for a generator, which differs from mod to mod.
function Maths.seed(id, number)
    for i = 1, #id do number = ((number ~ number >> 11) * 40503 + id:byte(i)) % 2147483646 end
    return number + 1
end

function Maths.spot_in(circle, animal)
    local yaw = Maths.random(animal, 0, 360)
    return Maths.ahead(circle, yaw, circle.radius * 0.9 * math.sqrt(Maths.random(animal, 0, 1)))
end

return Maths
