// Constructors, exceptions, RTTI, containers and streams.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <typeinfo>
#include <unordered_map>
#include <vector>

struct Noisy {
    std::string name;
    explicit Noisy(std::string given) : name(std::move(given))
    {
        std::cout << "+" << name << "\n";
    }
    virtual ~Noisy()
    {
        char scratch[200] = "-";
        std::cout << scratch << name << std::endl;
    }
};

struct alignas(64) Aligned : Noisy {
    using Noisy::Noisy;
};

static Noisy global("a global with a name too long to be kept inline");

static char descend(int depth)
{
    char guarded[9] = {};
    std::string text("abc");
    return depth ? descend(depth - 1) + guarded[depth] : text.at(7);
}

static void exceptions()
{
    try {
        Noisy local("local");
        descend(5);
    } catch (const std::out_of_range &error) {
        std::cout << error.what() << "\n";
    }
    try {
        int items[] = {2, 1};
        std::qsort(items, 2, sizeof *items, [](const void *, const void *) -> int { throw 7; });
    } catch (int number) {
        std::cerr << number << "\n";
    }
}

int main()
{
    exceptions();
    static Noisy once("static");
    std::shared_ptr<Noisy> shared(new Aligned("aligned"));
    Noisy &object = *shared;
    std::cout << typeid(object).name() << !dynamic_cast<Aligned *>(&global) << "\n";

    std::map<std::string, std::vector<double>> groups;
    std::unordered_map<int32_t, int> counts;
    std::mt19937 random(1);
    for (double value; std::cin >> value; counts[std::max(int32_t(value), 3)]++)
        groups[std::to_string(random() % 2)].push_back(value / 3);
    std::ofstream file("groups");
    for (auto &[name, values] : groups) {
        std::sort(values.rbegin(), values.rend());
        file << std::setw(5) << name << std::fixed << std::setprecision(3) << ' ' << values[0]
             << '\n';
    }
    file.close();
    std::stringstream text;
    text << std::ifstream("groups").rdbuf() << std::hex << 255 << 1e-9;
    std::cout << text.str() << counts.size() << "\n";
    delete[] new (std::nothrow) int[std::random_device()() % 4];
    return std::chrono::steady_clock::now() < std::chrono::steady_clock::time_point() ? 1 : 3;
}
